# Every other setting is kept, and so is a syntax error: the test must fail where a job would.
BEGIN {
    key["properties"] = "allow_compat_mode"; value["properties"] = "false"
    key["profile"] = "cufile_stats"; value["profile"] = "3"
    key["logging"] = "level"; value["logging"] = "\"INFO\""
}
function setting(section) { return "\"" key[section] "\": " value[section] }
function comma() { return last == "{" ? "" : ", " }
{ text = text $0 "\n" }
END {
    while (text != "") {
        size = 1
        if (substr(text, 1, 2) == "/*" && (end = index(substr(text, 3), "*/"))) size = end + 3
        else if (match(text, /^(\/\/[^\n]*|"([^"\\]|\\.)*"|[ \t\r\n]+|[A-Za-z0-9_.+-]+)/)) size = RLENGTH
        token = substr(text, 1, size)
        text = substr(text, size + 1)
        if (token !~ /^([ \t\r\n]|\/[\/*])/) {
            if (token == ":") name = substr(last, 2, length(last) - 2)
            if (token == "{" && ++depth == 2) { section = name; is_set = 0; present[section] = 1 }
            is_ours = depth == 2 && (section in key)
            if (is_ours && last == ":" && name == key[section] && token !~ /^(\{|\[)/) {
                token = value[section]
                is_set = 1
            }
            if (token == "}" && is_ours && !is_set && last != ",") printf "%s%s", comma(), setting(section)
            if (token == "}" && depth-- == 1 && last != ",")
                for (section in key)
                    if (!(section in present)) {
                        printf "%s\"%s\": {%s}", comma(), section, setting(section)
                        last = "}"
                    }
            last = token
        }
        printf "%s", token
    }
}

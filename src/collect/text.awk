# Masks kernel parameters and variables that are not on the lists, and anything named like a
# credential. A value in quotes stays in quotes, so that a JSON file is still valid.
function without_parameters(rest,    done, name) {
    while (match(rest, /[^ \t=]+=("[^"]*"|[^ \t"])+/)) {
        name = substr(rest, RSTART, RLENGTH)
        done = done substr(rest, 1, RSTART - 1)
        rest = substr(rest, RSTART + RLENGTH)
        if (substr(name, 1, index(name, "=") - 1) !~ parameters) sub(/=.*/, "=masked", name)
        done = done name
    }
    return done rest
}
function without_credentials(rest,    done, key) {
    while (match(tolower(rest), /(pass(wd|word|phrase)?2?|secret|token|credentials?|(api|access|private|license|account|dc)[_-]?key)"?[ \t]*[=:][ \t]*|[ \t,(](key|user|username)=|bearer /)) {
        key = tolower(substr(rest, RSTART, RLENGTH))
        done = done substr(rest, 1, RSTART + RLENGTH - 1)
        rest = substr(rest, RSTART + RLENGTH)
        if (key !~ /=/ && rest ~ /^([{|>]|\[|(true|false|null)([ ,}]|$))/) continue
        if (!match(rest, /^("[^"]*"|\047[^\047]*\047|[^ \t,]+)/)) continue
        rest = substr(rest, RLENGTH + 1)
        done = done (key !~ /"/ ? "masked" : key ~ /^dc/ ? "\"0x00000000\"" : "\"masked\"")
    }
    return done rest
}
{
    if (always || $0 ~ sign) $0 = without_parameters($0)
    if (match($0, /^ *(CUFILE|NVIDIA|KVIKIO)_[A-Z0-9_]+ *[=:] */)) {
        head = name = substr($0, 1, RLENGTH)
        gsub(/[ =:]/, "", name)
        if (!index(" " variables " ", " " name " ")) $0 = head "masked"
    }
    gsub(/:\/\/[^\/@ \t]+@/, "://masked@")
    print without_credentials($0)
}

# Empties the fields of Kubernetes objects in which secrets live. It follows the indentation of
# the YAML that oc and kubectl print.
function listed(word, list) { return index(" " list " ", " " word " ") > 0 }
/^ *$/ { next }
{
    match($0, /^ */)
    # An item may stand at the depth of the key of its list.
    is_item = $0 ~ /^ *-( |$)/
    while (open > 0 && depth[open] >= RLENGTH + is_item) open--
    above = open > 0 ? treatment[open] : "keep"
    if (above == "drop") next
    if (is_item) variable = ""
    if (!match($0, /^ *(- +)?[^ :]+:( +|$)/)) {
        if (above != "map") print
        next
    }
    head = substr($0, 1, RLENGTH)
    value = substr($0, RLENGTH + 1)
    match(head, /^ *(- +)?/)
    key = substr(head, RLENGTH + 1)
    depth[++open] = RLENGTH
    sub(/: *$/, "", key)
    field[open] = key
    if (key == "name") variable = value
    treatment[open] = listed(tolower(key), maps) ? "map" : "keep"
    if (above == "map" && key !~ keys && !listed(key, variables) || listed(tolower(key), dropped) ||
        key == "value" && !listed(variable, variables) || key == "message" && field[open - 1] == "terminated")
        treatment[open] = "drop"
    print (treatment[open] == "keep" || value ~ /^(\{\}|\[\])?$/ ? $0 : head "masked")
}

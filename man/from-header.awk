# Turns a public header into its mdoc man page, so that each call is described in one place.
# Variables: page (its name), pages (all their names).

function escape(text) {
    gsub(/\\/, "\\\\e", text)
    return text ~ /^[.']/ ? "\\&" text : text
}

# Prose as mandoc wants it: a new line for each sentence, and none past 78 bytes.
function prose(text,    words, count, i, line, result) {
    count = split(text, words, " ")
    for (i = 1; i <= count; i++) {
        if (line != "" && (length(line " " words[i]) > 76 || line ~ /[.?!]\)?$/)) {
            result = result escape(line) "\n"
            line = ""
        }
        # A name before brackets would be taken for an unmarked function.
        sub(/\(\)/, "", words[i])
        line = line == "" ? words[i] : line " " words[i]
    }
    return line == "" ? result : result escape(line) "\n"
}

function literal(text) {
    return ".Bd -literal -offset 2n\n" text ".Ed\n"
}

# A comment's lines as paragraphs, with indented lines kept as code.
function render(from,    i, text, code, result) {
    for (i = from; i <= lines + 1; i++) {
        if (i <= lines && comment[i] ~ /^    /) {
            code = code escape(substr(comment[i], 5)) "\n"
        } else if (i <= lines && comment[i] != "") {
            text = text " " comment[i]
        } else if (code != "" && i < lines && comment[i + 1] ~ /^    /) {
            code = code "\n"
        } else {
            if (text != "") result = result (result == "" ? "" : ".Pp\n") prose(text)
            if (code != "") result = result literal(code)
            text = code = ""
        }
    }
    return result
}

# The rule of ppl(3), applied to a call's first parameter.
function threads(declaration,    first) {
    first = substr(declaration, index(declaration, "(") + 1)
    sub(/[,)].*/, "", first)
    if (first !~ /(ppl_[a-z_0-9]+|void) \*[a-z]/) return "Threads: may be called from any, on separate results."
    sub(/.*\*/, "", first)
    if (declaration ~ /^[^(]*\(const /) return "Threads: may share " first " with other calls that take it as const."
    return "Threads: no other call may use " first " meanwhile."
}

function finish_declaration(    name, about) {
    about = render(1)
    if (declaration ~ /^PPL_API/) {
        name = declaration
        sub(/\(.*/, "", name)
        sub(/.*[ *\n]/, "", name)
        gsub(/PPL_API | ?PPL_PRINTF\([^)]*\)/, "", declaration)
        gsub(/[ \n]+/, " ", declaration)
        about = about prose(threads(declaration))
        sub(/ ?; $/, ";\n", declaration)
        if (length(declaration) > 70) { sub(/\(/, "(\n    ", declaration); gsub(/, /, ",\n    ", declaration) }
        calls = calls ".Ss Fn " name "\n" literal(declaration) ".Pp\n" about
    } else if (about != "") {
        types = types (types == "" ? "" : ".Pp\n") about literal(declaration)
    }
    declaration = ""
    lines = 0
}

/^\/\*\*/ { in_comment = 1; lines = 0 }
in_comment {
    text = $0
    in_comment = !sub(/ ?\*\/$/, "", text)
    sub(/^(\/\*\*| \*) ?/, "", text)
    if (text != "" || lines > 0) comment[++lines] = text
    if (!in_comment && header == "") {
        header = summary = comment[1]
        sub(/ - .*/, "", header)
        sub(/^[^ ]* - /, "", summary)
        description = render(2)
        lines = 0
    }
    next
}
lines > 0 && $0 != "" || declaration != "" && depth > 0 {
    declaration = declaration escape($0) "\n"
    depth += gsub(/\{/, "{") - gsub(/\}/, "}")
    if (depth == 0 && /;( *\/\*.*)?$/) finish_declaration()
    next
}
declaration != "" { finish_declaration() }

END {
    print ".Dd January 2, 2027\n.Dt " toupper(page) " 3\n.Os"
    print ".Sh NAME\n.Nm " page "\n.Nd " summary "\n.Sh SYNOPSIS\n.In " header
    printf ".Sh DESCRIPTION\n%s", description
    if (types != "") printf ".Sh TYPES AND CONSTANTS\n%s", types
    if (calls != "") printf ".Sh FUNCTIONS\n%s", calls
    print ".Sh SEE ALSO"
    count = split(page == "ppl" ? pages : "ppl", others, " ")
    for (i = 1; i <= count; i++)
        if (others[i] != page) print ".Sy " others[i] " Ns (3)" (i < count ? "," : "")
}

# Turns the manual's C++ snippets into one source file. Each gets a namespace; its includes go first, its types and
# functions stay in that namespace, and its other paragraphs become the body of a function.
function end_paragraph() {
  if (paragraph ~ /^#line [^\n]*\n(struct |class |template |(int|void|[A-Za-z_:]*[A-Z][A-Za-z_:<>]*|std::[^ ]*|bool) [a-z_]+\([^\n]*\) \{)/) {
    outer = outer paragraph
  } else {
    inner = inner paragraph
  }
  paragraph = ""
}

/^```cpp$/ { inside = 1; next }
inside && /^```$/ {
  end_paragraph()
  code = code "namespace docs::snippet" ++count " {\n" outer "void run() {\n" inner "}\n}\n"
  inside = depth = 0
  outer = inner = ""
}
!inside { next }
/^#include/ { includes = includes $0 "\n"; next }
/^$/ && depth == 0 { end_paragraph(); next }
{
  if (paragraph == "") paragraph = "#line " FNR " \"" FILENAME "\"\n"
  paragraph = paragraph $0 "\n"
  depth += gsub(/\{/, "{") - gsub(/\}/, "}")
}
END { printf "#include \"docs/context.hpp\"\n%s%s", includes, code }

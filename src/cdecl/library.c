/* The library is one translation unit, so that its static archive exports
   only the public names, and the lexer is inlined in the parser.  */

#define INTERNAL static

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arena.c"
#include "attribute.c"
#include "compare.c"
#include "constant.c"
#include "declaration.c"
#include "declarator.c"
#include "descriptor.c"
#include "directive.c"
#include "effect.c"
#include "enum.c"
#include "expression.c"
#include "layout.c"
#include "lexer.c"
#include "literal.c"
#include "member.c"
#include "name.c"
#include "parser.c"
#include "plan.c"
#include "predefined.c"
#include "quirks.c"
#include "record.c"
#include "scope.c"
#include "specifier.c"
#include "spelling.c"
#include "table.c"
#include "tagged.c"
#include "target.c"
#include "type.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* LuaJIT's bit library.  Every result is a signed 32-bit integer.  */

#include "compat/compat.h"
#include "convert/convert.h"

/* A float is rounded to the nearest, ties to even: the sum has no room for a
   fraction, and ends in the integer's bits.  */
static uint32_t
check_bits (lua_State *L, int index)
{
  int is_integer;
  uint64_t bits = (uint64_t)lua_tointegerx (L, index, &is_integer);
  if (LIKELY (is_integer)
      || (lua_isuserdata (L, index) && convert_try_integer (L, index, &bits)))
    return (uint32_t)bits;
  double sum = (double)luaL_checknumber (L, index) + 0x1.8p52;
  return (uint32_t)LOAD (uint64_t, &sum);
}

static int
give (lua_State *L, uint32_t bits)
{
  lua_pushinteger (L, (int32_t)bits);
  return 1;
}

#define DEFINE_FOLD(name, operation)                                          \
  static int name (lua_State *L)                                              \
  {                                                                           \
    uint32_t bits = check_bits (L, 1);                                        \
    for (int i = 2, count = lua_gettop (L); i <= count; i++)                  \
      bits operation check_bits (L, i);                                       \
    return give (L, bits);                                                    \
  }

DEFINE_FOLD (bit_band, &=)
DEFINE_FOLD (bit_bor, |=)
DEFINE_FOLD (bit_bxor, ^=)

#define DEFINE_SHIFT(name, result)                                            \
  static int name (lua_State *L)                                              \
  {                                                                           \
    uint32_t bits = check_bits (L, 1);                                        \
    uint32_t count = check_bits (L, 2) % 32;                                  \
    return give (L, result);                                                  \
  }

DEFINE_SHIFT (bit_lshift, bits << count)
DEFINE_SHIFT (bit_rshift, bits >> count)
DEFINE_SHIFT (bit_arshift, (uint32_t)((int32_t)bits >> count))
DEFINE_SHIFT (bit_rol, bits << count | bits >> -count % 32)
DEFINE_SHIFT (bit_ror, bits >> count | bits << -count % 32)

static int
bit_tobit (lua_State *L)
{
  return give (L, check_bits (L, 1));
}

static int
bit_bnot (lua_State *L)
{
  return give (L, ~check_bits (L, 1));
}

static int
bit_bswap (lua_State *L)
{
  return give (L, __builtin_bswap32 (check_bits (L, 1)));
}

/* A negative number of digits asks for capitals.  */
static int
bit_tohex (lua_State *L)
{
  char text[254];
  uint32_t bits = check_bits (L, 1);
  int64_t wanted = lua_isnone (L, 2) ? 8 : (int32_t)check_bits (L, 2);
  const char *digits = wanted < 0 ? "0123456789ABCDEF" : "0123456789abcdef";
  size_t length = (size_t)(wanted < 0 ? -wanted : wanted);
  if (length > sizeof text)
    length = sizeof text;
  for (size_t i = length; i > 0; bits /= 16)
    text[--i] = digits[bits % 16];
  lua_pushlstring (L, text, length);
  return 1;
}

void
compat_push_bit (lua_State *L)
{
  static const luaL_Reg functions[] = {
    { "tobit", bit_tobit },
    { "tohex", bit_tohex },
    { "bnot", bit_bnot },
    { "band", bit_band },
    { "bor", bit_bor },
    { "bxor", bit_bxor },
    { "lshift", bit_lshift },
    { "rshift", bit_rshift },
    { "arshift", bit_arshift },
    { "rol", bit_rol },
    { "ror", bit_ror },
    { "bswap", bit_bswap },
    { NULL, NULL },
  };
  lua_createtable (L, 0, COUNT_OF (functions));
  luaL_setfuncs (L, functions, 0);
}

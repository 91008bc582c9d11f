-- Compresses a string with zlib in one call, then inflates it as a stream.

local ffi = require "ffiplan"

ffi.cdef [[
typedef unsigned char Bytef;
typedef unsigned int uInt;
typedef unsigned long uLong;

typedef struct z_stream_s {
  const Bytef *next_in;  uInt avail_in;  uLong total_in;
  Bytef *next_out;       uInt avail_out; uLong total_out;
  const char *msg;
  struct internal_state *state;
  void *(*zalloc) (void *opaque, uInt items, uInt size);
  void (*zfree) (void *opaque, void *address);
  void *opaque;
  int data_type;
  uLong adler, reserved;
} z_stream;

enum { Z_OK, Z_STREAM_END };
static const int Z_NO_FLUSH = 0, Z_BEST_COMPRESSION = 9;

const char *zlibVersion (void);
const char *zError (int);
uLong compressBound (uLong sourceLen);
int compress2 (Bytef *dest, uLong *destLen, const Bytef *source,
               uLong sourceLen, int level);
int inflateInit_ (z_stream *strm, const char *version, int stream_size);
int inflate (z_stream *strm, int flush);
int inflateEnd (z_stream *strm);
]]

local z = ffi.load "z.so.1"
local Stream = ffi.metatype("z_stream", { __gc = z.inflateEnd })

---@param status integer
---@return integer
local function check(status)
  if status < 0 then
    error("zlib: " .. ffi.string(z.zError(status)), 2)
  end
  return status
end

---@param text string
---@return string
local function deflate(text)
  local size = ffi.new("uLong[1]", z.compressBound(#text))
  local buffer = ffi.new("Bytef[?]", size[0])
  check(z.compress2(buffer, size, text, #text, z.Z_BEST_COMPRESSION))
  return ffi.string(buffer, size[0])
end

---@param packed string
---@return string
local function inflate(packed)
  local stream = Stream { next_in = packed, avail_in = #packed }
  check(z.inflateInit_(stream, z.zlibVersion(), ffi.sizeof(stream)))
  local buffer, pieces = ffi.new "Bytef[4096]", {}
  repeat
    stream.next_out, stream.avail_out = buffer, ffi.sizeof(buffer)
    local status = check(z.inflate(stream, z.Z_NO_FLUSH))
    pieces[#pieces + 1] = ffi.string(buffer, stream.next_out - buffer)
  until status == z.Z_STREAM_END
  return table.concat(pieces)
end

local text = ("The quick brown fox jumps over the lazy dog."):rep(1000)
local packed = deflate(text)
assert(inflate(packed) == text)
assert(not pcall(inflate, packed:sub(1, -10)), "a cut stream must fail")
print(("zlib %s: %d bytes deflate to %d and inflate again")
  :format(ffi.string(z.zlibVersion()), #text, #packed))

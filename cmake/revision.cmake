# Writes the header OUTPUT, with a digest of the files that LIST names: the library's source. A
# snapshot's cache is stamped with it, so that no library reads a cache that another solver wrote.
file(READ ${LIST} files)
set(digests "")
foreach(path IN LISTS files)
    file(READ ${path} text)
    string(REPLACE "\r" "" text "${text}")
    string(SHA256 digest "${text}")
    list(APPEND digests ${digest})
endforeach()
list(SORT digests)
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE ${OUTPUT} "#define TWILL_REVISION 0x${digest}ULL\n")

// A second source that includes everything, beside the program's own stb_image with other decoders.
#include <hallmote/hallmote.hpp>

#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

bool is_gif(const unsigned char* bytes, int size) {
  return stbi_info_from_memory(bytes, size, nullptr, nullptr, nullptr) != 0;
}

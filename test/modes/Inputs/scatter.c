// An allocator that deals blocks from many arenas at random, so that neither
// the order of pointers nor their hashes repeat from run to run. It never
// reuses a block, and overwrites those that are freed.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum { Arenas = 16, ArenaBytes = 1 << 30 };

static _Thread_local char *next[Arenas];
static _Thread_local uint64_t state;

static size_t *size_of(void *block) { return (size_t *)block - 1; }

void *aligned_alloc(size_t alignment, size_t size) {
  if (!state)
    memcpy(&state, (void *)getauxval(AT_RANDOM), sizeof(state));
  state = state * 6364136223846793005U + 1;
  char **arena = &next[(state >> 32) % Arenas];
  if (!*arena)
    *arena = mmap(NULL, ArenaBytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  char *block = __builtin_align_up(*arena + sizeof(size_t), alignment);
  *size_of(block) = size;
  *arena = __builtin_align_up(block + size, sizeof(size_t));
  return block;
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return 0;
}

void *malloc(size_t size) { return aligned_alloc(16, size); }

void *calloc(size_t count, size_t size) { return malloc(count * size); }

void free(void *block) {
  if (block)
    memset(block, 0xa5, *size_of(block));
}

void *realloc(void *block, size_t size) {
  void *moved = malloc(size);
  if (block)
    memcpy(moved, block, size < *size_of(block) ? size : *size_of(block));
  free(block);
  return moved;
}

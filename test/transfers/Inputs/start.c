// Starts a thread out of the other file's sight.
#include <pthread.h>

int start(pthread_t *thread, const pthread_attr_t *attributes,
          void *(*run)(void *), void *argument) {
  return pthread_create(thread, attributes, run, argument);
}

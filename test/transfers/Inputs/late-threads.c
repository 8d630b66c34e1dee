// Preloaded, it runs each deferred copy as late as it can be: in pthread_join.
// So a missing wait gives a wrong answer every time.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static const pthread_t Held = 1;
static void *(*Body)(void *), *Argument;

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                   void *(*body)(void *), void *argument) {
  // libomp's threads have attributes.
  if (attributes)
    return NEXT(pthread_create)(thread, attributes, body, argument);
  *thread = Held;
  if (getenv("NO_THREADS"))
    return EAGAIN;
  if (Body)
    abort();
  fputs("thread\n", stderr);
  Body = body;
  Argument = argument;
  return 0;
}

int pthread_join(pthread_t thread, void **result) {
  if (thread == Held) {
    if (!Body || NEXT(pthread_create)(&thread, NULL, Body, Argument))
      abort();
    Body = NULL;
  }
  return NEXT(pthread_join)(thread, result);
}

int puts(const char *);

enum { Size = 1000 };
static int a[Size], b[Size];

int main(void) {
#pragma omp parallel for
  for (int i = 0; i < Size; i++)
    a[i] = i;
#pragma omp parallel for
  for (int i = 0; i < Size; i++)
    b[i] = a[Size - 1 - i];
  int wrong = 0;
  for (int i = 0; i < Size; i++)
    wrong += b[i] != Size - 1 - i;
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}

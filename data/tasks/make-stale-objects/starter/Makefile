depth: main.o scale.o
	$(CC) -o $@ main.o scale.o

package app;

class Model {
    static final long CREATED = System.nanoTime();
    int id;
    String name;
}

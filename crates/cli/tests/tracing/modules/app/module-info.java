module app {
    requires bound;
    requires foreign;
    requires registered;
}

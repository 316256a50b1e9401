module app {
    requires codec;
    requires plain;
    requires store;
}

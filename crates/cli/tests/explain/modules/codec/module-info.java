module codec {
    exports codec;
}

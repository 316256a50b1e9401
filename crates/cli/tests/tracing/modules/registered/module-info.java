module registered {
    exports registered;
}

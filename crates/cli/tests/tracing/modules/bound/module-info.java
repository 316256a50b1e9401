module bound {
    exports bound;
}

module plain {
    exports plain;
}

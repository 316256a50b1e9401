module foreign {
    exports foreign;
}

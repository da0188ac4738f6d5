"""The only code that works in vector lanes: DFA's sums, the FISM filter and sifting."""

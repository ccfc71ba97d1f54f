/* Written by ./dev ports --pin. */
{"curtain", 0},

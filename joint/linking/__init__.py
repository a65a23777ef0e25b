"""The `auto` linker: names, their candidates, and the scorers that choose among them."""

"""The parts that every report shares. Each job writes its own page from them."""

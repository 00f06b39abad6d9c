stage = "us"

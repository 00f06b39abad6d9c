size        = "large"
web_servers = 2

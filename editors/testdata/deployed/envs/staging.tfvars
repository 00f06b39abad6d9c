engine = "mysql"
stage  = "staging"

engine = "mysql"
stage  = "prod"

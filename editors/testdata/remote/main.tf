module "vpc" {
  source  = "acme/vpc/aws"
  version = "1.0.0"
  cidr    = "10.9.0.0/16"
  wrong   = true
}

variable "environment" {
  type    = string
  default = "dev"
}

locals {
  name = "shop-${var.environment}"
}

resource "aws_kms_key" "search" {
  description = "${local.name} search"
}

module "search" {
  source         = "./search"
  name           = local.name
  encryption_key = aws_kms_key.search.arn
}

terraform {
  backend "s3" {
    bucket = "shop-state"
    key    = "shop.tfstate"
    region = "eu-west-1"
  }
}

variable "size" {
  description = "A key of local.instance_types."
  type        = string
}

variable "web_servers" {
  type    = number
  default = 1
}

locals {
  name = "shop-${terraform.workspace}"
  instance_types = {
    small  = "t3.small"
    medium = "m7i.large"
  }
}

resource "aws_instance" "web" {
  count = var.web_servers

  ami           = "ami-0123456789abcdef0"
  instance_type = local.instance_types[var.size]
  tags          = { Name = "${local.name}-${count.index}" }
}

output "name" {
  value = local.name
}

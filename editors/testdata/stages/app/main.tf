variable "stage" {
  type = string
}

variable "owner" {
  type    = string
  default = null
}

locals {
  name  = "shop-${var.stage}"
  owner = try(var.owner, null)
}

resource "terraform_data" "queue" {
  count = var.stage != "test" ? 1 : 0
  input = local.owner
}

resource "terraform_data" "shard" {
  count = 2
  input = "${local.name}-${count.index}"
}

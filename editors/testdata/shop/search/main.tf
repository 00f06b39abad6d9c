variable "name" {
  type = string
}

variable "encryption_key" {
  type    = string
  default = "service-managed"
}

resource "aws_opensearchserverless_security_policy" "managed_key" {
  count = var.encryption_key == "service-managed" ? 1 : 0

  name   = "${var.name}-catalogue"
  type   = "encryption"
  policy = jsonencode({ AWSOwnedKey = true })
}

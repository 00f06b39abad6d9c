variable "encryption_key" {
  description = "The ARN of a KMS key, or service-managed."
  type        = string
  default     = "service-managed"
}

resource "aws_opensearchserverless_security_policy" "managed_key" {
  count = var.encryption_key == "service-managed" ? 1 : 0

  name = "catalogue"
  type = "encryption"
  policy = jsonencode({
    Rules       = [{ ResourceType = "collection", Resource = ["collection/catalogue"] }]
    AWSOwnedKey = true
  })
}

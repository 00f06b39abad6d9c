resource "aws_kms_key" "search" {
  description = "catalogue search"
}

module "search" {
  source         = "./search"
  encryption_key = aws_kms_key.search.arn
}

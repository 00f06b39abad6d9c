variable "engine" {}
variable "stage" {}

resource "aws_db_instance" "orders" {
  identifier     = "orders-${var.stage}"
  engine         = var.engine
  instance_class = "db.t4g.large"
}

resource "aws_db_snapshot" "orders" {
  db_instance_identifier = aws_db_instance.orders.id
  db_snapshot_identifier = "orders-${var.stage}-first"
}

resource "aws_s3_bucket" "uploads" {
  bucket = "shop-uploads-${var.stage}"
}

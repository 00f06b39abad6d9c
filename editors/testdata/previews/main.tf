resource "aws_s3_bucket" "logs" {
  bucket = "shop-logs"
}

data "aws_iam_policy_document" "read" {
  statement {
    actions   = ["s3:ListBucket"]
    resources = [aws_s3_bucket.logs.arn]
  }
  statement {
    actions   = ["s3:GetObject"]
    resources = ["${aws_s3_bucket.logs.arn}/*"]
  }
}

resource "aws_iam_policy" "read" {
  policy = data.aws_iam_policy_document.read.json
}

resource "aws_ssm_parameter" "settings" {
  for_each       = toset(["eu", "us"])
  name           = "/shop/${each.key}"
  type           = "String"
  insecure_value = jsonencode({ region = each.key, logs = aws_s3_bucket.logs.arn, versioned = aws_s3_bucket.logs.object_lock_enabled })
}

output "values" {
  value = templatefile("values.yaml", { bucket = aws_s3_bucket.logs.arn, replicas = 2 })
}

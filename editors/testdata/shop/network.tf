resource "aws_cloudformation_stack" "network" {
  count = 1
  name  = "network"
}

output "vpc_ids" {
  value = aws_cloudformation_stack.network.*.outputs["VpcID"]
}

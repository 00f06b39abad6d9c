locals {
  product = "shop"
}

"""The command line. It presents what the API returns and holds no loading rule."""

./family

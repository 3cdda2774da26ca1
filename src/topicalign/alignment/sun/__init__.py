"""Sun, Mitra, Zha, Giles and Yen (2007): segmentation and alignment by mutual information."""

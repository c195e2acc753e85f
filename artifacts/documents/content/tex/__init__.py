"""TeX mathematics, read strictly: what is not understood is an error, never another formula."""

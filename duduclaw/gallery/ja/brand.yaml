theme: classic
company: 株式会社雛形陶苑
lines:
  - 〒000-0000 岐阜県多治見市見本町1-2-3 ｜ TEL 0572-00-0000 ｜ info@example.com
logo: logo.png
colors:
  primary: "#23395B"
  secondary: "#C09A52"
  accents: ["#6F9884", "#B9ADA0", "#9A4A32"]

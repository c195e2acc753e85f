theme: minimal
company: 禾嶼空間設計股份有限公司
lines:
  - 臺北市中山區範例路 88 號 6 樓
  - (02) 0000-0188 · hello@example.com
  - 統一編號 00000000
logo: logo.png
colors:
  primary: "#0B7268"
  secondary: "#D9A441"
  accents: ["#22303C", "#A9B1B8", "#C4573F"]

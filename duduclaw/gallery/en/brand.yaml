theme: modern
company: Brightmere Energy Ltd
lines:
  - "Registered office: 12 Example Wharf, Bristol BS0 0EX"
  - 0117 496 0180 · hello@example.com
  - Registered in England, no. 00000000 · VAT GB 000 0000 00
logo: logo.png
colors:
  primary: "#14385C"
  secondary: "#F0A22E"
  accents: ["#2F8F8A", "#8FB3CC", "#C8664A"]

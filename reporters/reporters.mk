$(call objects,reporters/html.c): reporters/page.css reporters/page.js

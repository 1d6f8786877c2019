export default function ({ parentElement, data }) {
  write(parentElement.querySelector("article"), new TextDecoder().decode(data));
}

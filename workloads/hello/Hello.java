/** Measures start-up. It is not a {@link Driver}, whose classes would add to that. */
final class Hello {
    public static void main(String[] args) {
        System.out.println("java.vm.name: " + System.getProperty("java.vm.name"));
        System.out.println("Hello, world");
    }
}

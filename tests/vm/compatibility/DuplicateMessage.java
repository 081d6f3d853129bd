// The error for a second definition of a class names the loader's parent.
public class DuplicateMessage extends ClassLoader {
    static class Twice {}

    public static void main(String[] args) throws Exception {
        byte[] file = DuplicateMessage.class.getResourceAsStream("DuplicateMessage$Twice.class").readAllBytes();
        DuplicateMessage loader = new DuplicateMessage();
        loader.defineClass(null, file, 0, file.length);
        try {
            loader.defineClass(null, file, 0, file.length);
        } catch (LinkageError e) {
            System.out.println(e.getMessage().replaceAll("@\\p{XDigit}+", "@HASH"));
        }
    }
}

import scala.concurrent._, scala.concurrent.duration._, ExecutionContext.Implicits.global

object Queens extends App {
  case class Queen(row: Int, column: Int) {
    def attacks(other: Queen) = column == other.column || (row - other.row).abs == (column - other.column).abs
  }

  def place(size: Int, rows: Int): List[List[Queen]] = rows match {
    case 0 => List(Nil)
    case _ =>
      for {
        others <- place(size, rows - 1)
        queen <- (1 to size).map(Queen(rows, _)) if !others.exists(queen.attacks)
      } yield queen :: others
  }

  println(Await.result(Future.traverse((4 to 8).toList)(n => Future(n -> place(n, n).size)), Duration.Inf))
}
